"""The trees of `mllib.trees.cart`, grown and read in far fewer numpy calls.

Nothing here is needed to understand trees. Apart from boosting's bins, it changes only the speed.
Each special path is listed with about how many times longer some work takes without it.

grower               a lesson's forest, beside `cart` for each tree                       20
stumps               AdaBoost, beside a new tree in each round                            10
sorting              boosting at depth 6 on 300 rows, beside histograms                    3.5
histograms           boosting on 5,000 rows, beside sorting; on one-hot columns, 10        3.5
sums.RunningSquares  a forest of 50 classes; of 20 classes, 2                              3.5
Search._shortlist    a tree on one-hot columns; a forest on them, 1.5                      3
Walk._sweep          predicting with hundreds of shallow trees                             2.5

Three gain less than 2. Labels of ±1 gain up to 1.7 on two classes, in `criteria` and `stumps`,
which the first figures of two lessons refit as a slider moves. Growing a round's trees together
gains 1.3 on five classes. The grower's blocks gain 1.3 on large trees, and bound its memory.
"""
