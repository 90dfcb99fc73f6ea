"""The default method, `full`, and its form without sentence vectors, `words`.

Several views score each report from the other reports alone and train each other for some rounds.
Their scores are then distilled into one linear model, which gives every label.
"""
