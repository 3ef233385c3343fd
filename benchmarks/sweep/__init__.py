"""Every model, estimator, option and function beside CORElearn, to find the slow corners."""
