"""Models whose prediction depends on the features through η = θᵀx."""
