"""Classical machine learning in readable numpy, with scikit-learn's names."""
