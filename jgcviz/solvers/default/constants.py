"""The numbers that shape the default model's predictions, each with its reason.

A "spread" is the deviation of a normal prior. Held-out labels move a value only as far as they
outweigh it. The settings that a user can change are the fields of `Default`.
"""

# Cross-validation
FOLDS = 4  # each costs a solve, and three quarters of the labels are much like all of them
SURVEYED = 3000  # samples that stand for all; a class's share is then known to about a point
SLIPS = 0.02  # of the labels, so that one wrong label cannot flatten every probability
CROWD = 2.0  # a predicted class's labels count as at most this many times the median class's

# The graph's labels
CROWD_SHARPNESS = 3.0  # two samples at the usual distance count as exp(-3) of a neighbour

# The members' shares before cross-validation
FEW_LABELS, ENOUGH_LABELS = 4, 10  # a class; the graph's share falls between these
GRAPH_WITH_FEW = 0.9  # it learns most from the unlabeled samples
GRAPH_WITH_ENOUGH, GRAPH_ON_TABLES = 0.45, 0.05  # idle columns spoil a table's neighbours
TREES_ON_TABLES, TREES_BESIDE = 0.5, 0.05  # of what the graph leaves; the kernel has the rest
DISCRIMINANT = 0.15  # beside those three, which sum to 1; it must earn more, as it does on faces
STUDENT = 0.5  # as much as all its teachers
SHARE_SPREAD = 0.6  # of their logarithms
OFFSET_SPREAD = 0.5  # of a class's z-scores, while its size is not known

# The classes' sizes
SIZE_STEPS = 5  # from even sizes; many more let a large class swallow the small ones
UNEVEN_COST = 5.0  # in nats, as few labels seldom prove that sizes differ
FIT_WORTH = 30.0  # nats for explaining all the scores' variance, so that clear clusters count
SIZE_SPREAD = 0.4  # of their logarithms, around what the samples suggest

# Probabilities
LOG_SHARPNESS, SHARPNESS_SPREAD = 1.0, 1.0  # log odds of e at a typical margin: 94% sure
UNSEEN_LABELS = 20  # added to the count of labels, as the first few often name each class once
MOST_UNSEEN = 0.5  # of the samples; one label for each of many classes is a plan, not a surprise
UNSEEN_WITH_NAMES = 0.3  # of that share, as a name alone finds most of its class
FAR_QUANTILES = (0.9, 0.98)  # of distances; doubt begins at the second, and is full as far again
MOST_REMOTE = 0.9  # less than all, so that the most probable class is still the label

# Self-training
LESSONS = 2  # the second corrects the teacher's worst errors; more let the classes drift
TEACHER_ODDS = 4.0  # for its class against all others, at a typical margin; surer ones teach errors
SHRINKAGE = 0.5  # of covariances towards a sphere, as the teacher's classes are partly wrong
METRIC_SHARE = 0.6  # of S; the rest keeps the views' own neighbours

# The classes' names
NAMES_WORTH, NAMES_WORTH_SPREAD = 4.0, 0.5  # in labels a class, and of its logarithm
NAMES_SHARPNESS = 2.0  # the log odds for one deviation of their fit, before any label
NAMES_STEPS, NAMES_KEPT = 3, 0.15  # of smoothing on S, and what a sample keeps of its own fit
NAMES_CAUTION = 0.85  # times the fitted sharpness, as a name misleads on whole clusters at once

# Weak labels, before any answer
WEAK_KERNEL_TERMS, WEAK_NOISE = (0.33, 0.5, 0.17), 2.0  # a high ridge, as many labels are wrong
LEAST_SPREAD = 0.5  # of the median class's deviation; a stray name must not claim a region
STEEPEST_SPREAD = 8.0  # log odds for one deviation, where the classes lie far apart
WEAK_RANDOM, WEAK_RANDOM_SPREAD = 0.2, 0.7  # the share of random labels, and of its log odds
WEAK_OFFSET_SPREAD = 5.0  # of the log frequencies of a source's classes
WEAK_LABELS_COUNTED = 300  # at most, for that fit, as a source's errors are not independent
WEAK_OWN, WEAK_OTHERS = 0.8, 1.1  # times the fitted weights; that fit misses systematic errors
WEAK_SIZES = 0.25  # of a source's log frequencies, which show its bias as much as the sizes
WEAK_SURENESS = 0.4  # of a label's weight, for one deviation of its confidence's rank
WEAK_CAUTION = (0.35, 0.8)  # times the log odds, with no answer and with many: sources repeat
CAUTION_ANSWERS = 35  # their errors. It is halfway at this many answers

# Weak labels: how far answers move the log odds
TRUST_SPREAD = 0.4  # of all that a source says
WEAK_TERM_SPREADS = (0.4, 0.4, 0.3)  # of its own label, its confidence and its spread
GAIN_SPREAD = 0.3  # of the scores by labels and names
CONFUSION_SPREAD, WEAK_BIAS_SPREAD = 0.6, 0.7  # of one class taken for another, and of a class
LEAST_STRENGTH, SHUFFLES = 0.3, 99  # of its first strength; and for a test at the level 0.01
REGION_SPREAD = 2.5  # of the kernel's term, which mends a source where it errs throughout

# The kernel
KERNEL_CONSTANT = 0.3  # lets a class have a level of its own
KERNEL_NOISE = 0.1  # the ridge: labels are nearly, but not quite, to be trusted
KERNEL_TERMS = (0.2, 0.4, 0.4)  # linear, RBF and smoothed RBF, before any label
KERNEL_TERMS_ON_TABLES = (0.25, 0.65, 0.1)  # smoothing needs good neighbours
VIEW_SPREAD, TERM_SPREAD = 1.0, 0.7  # of the logarithms of the views' and the terms' weights
MOST_OUTPUTS = 4  # the columns of Y are correlated, so at most this many count as evidence

# Tables
LABELS_FOR_COLUMNS = (3, 10)  # a class; until then, labels cannot tell which columns matter
AS_COLUMNS = (0.05, 0.8)  # of a table's weight, then; its principal components have the rest
BY_IMPORTANCE = 0.7  # of the columns' weight follows the trees; the rest is even
IMPORTANCE_FLOOR = 3  # mean importances / sqrt(labels) for every column, as few labels miss some
TREES = 64  # 16 a fold; more are slower and no better
COLUMNS_A_SPLIT = 0.4  # more than the usual square root, as many columns are idle

# Imported labels: the log odds of an error, from those of the held-out doubt
IMPORTED_ODDS, IMPORTED_SPREADS = (-1.5, 0.8), (1.5, 0.4)  # the level and the slope
LEAST_IMPORTED_SLOPE = 0.1  # so that the held-out doubt always gives the order

# Review
DOUBTED = 0.03  # a p-value, and a share of the labels; so about as many right ones are disputed
MUCH = 0.02  # of the samples; a label that alone decides more is worth one more question

# Tags. A pair is a weight in the log odds before any answer, and its spread
TAG_KERNEL_TERMS, TAG_NOISE, TAG_CONSTANT = (0.5, 0.4, 0.1), 0.4, 0.03
TAG_LEVEL, TAG_LEVEL_SPREAD = (-1.3, 1.0), 0.7  # of all tags, and of each by itself
TAG_SCORE = (7.0, 4.5)  # of the kernel's score, which is 0 or 1 at an answer
TAG_LEAST_SCORE = 1.0  # so that an answer never counts against its own tag
TAG_FREQUENCY = (1.0, 0.3)  # of the log odds of a tag among the answers
TAG_EVEN_ANSWERS = 1.0  # each tag starts as if given so often, at the mean rate of all tags
TAG_NAME_TERMS = ((0.4, 0.3), (0.3, 0.3), (2.5, 1.0))  # the whole name, its best word, its letters
TAG_STANDING_OUT = 1.3  # brings a name's fit back to one deviation, once the others' is taken off
TAG_SAID, TAG_UNSAID = (2.3, 1.5), (-0.7, 1.0)  # by a source; the first lies on top of even odds
TAG_SAID_NEARBY, TAG_SURENESS = (1.0, 1.0), (0.4, 0.4)  # its mean among neighbours; its confidence
TAG_LIFT = 0.5  # in log odds over the median sample, which a tag needs before its first answer
TAG_DOUBTED = (0.005, 0.1)  # Review gets a given, and a denied, tag that is less likely than this
