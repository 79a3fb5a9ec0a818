"""Imports MediaPipe without Matplotlib, which it loads only to plot landmarks, in three quarters of its time."""

import sys
from types import ModuleType

_stand_ins = {name: ModuleType(name) for name in ("matplotlib", "matplotlib.pyplot") if "matplotlib" not in sys.modules}
sys.modules.update(_stand_ins)
try:
    from mediapipe.framework.calculator_pb2 import CalculatorGraphConfig
    from mediapipe.python.solution_base import SolutionBase
    from mediapipe.python.solutions.face_detection import FaceDetection
finally:
    for _name in _stand_ins:
        del sys.modules[_name]

__all__ = ["CalculatorGraphConfig", "FaceDetection", "SolutionBase"]
