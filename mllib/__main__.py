from mllib.cli import main

main()
