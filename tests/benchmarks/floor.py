import marimo

__generated_with = "0.26.1"
app = marimo.App()


@app.cell
def slider():
    import marimo as mo

    x = mo.ui.slider(0, 200, full_width=True)
    mo.vstack([x])
    return mo, x


@app.cell
def text(mo, x):
    mo.md(f"The floor is at {x.value}.")


if __name__ == "__main__":
    app.run()
