"""The labs, and the views that they are built from: a board, a tree and a container."""

from knightlab.widgets.call_tree import CallTree
from knightlab.widgets.distance_lab import DistanceLab
from knightlab.widgets.path_stepper import PathStepper
from knightlab.widgets.predict import Predict
from knightlab.widgets.puzzles import Puzzles
from knightlab.widgets.tour_lab import TourLab

__all__ = ["CallTree", "DistanceLab", "PathStepper", "Predict", "Puzzles", "TourLab"]
