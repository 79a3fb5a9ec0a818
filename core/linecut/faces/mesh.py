"""MediaPipe's face mesh on a crop of ours. Its own graph would choose the crops, and remember them."""

from functools import cache

import numpy as np
from google.protobuf import text_format

from linecut.faces.mediapipe_import import CalculatorGraphConfig, SolutionBase

MESH_PIXELS = 192

_GRAPH = """
input_stream: "image"  output_stream: "points"  output_stream: "presence"
executor { type: "ApplicationThreadExecutor" }
node { calculator: "ImageToTensorCalculator"  input_stream: "IMAGE:image"  output_stream: "TENSORS:crop"
  options { [mediapipe.ImageToTensorCalculatorOptions.ext] {
    output_tensor_width: 192  output_tensor_height: 192  output_tensor_float_range { min: 0  max: 1 } } } }
node { calculator: "InferenceCalculator"  input_stream: "TENSORS:crop"  output_stream: "TENSORS:both"
  options { [mediapipe.InferenceCalculatorOptions.ext] {
    model_path: "mediapipe/modules/face_landmark/face_landmark.tflite"  delegate { xnnpack { num_threads: 1 } } } } }
node { calculator: "SplitTensorVectorCalculator"  input_stream: "both"  output_stream: "first"  output_stream: "second"
  options { [mediapipe.SplitVectorCalculatorOptions.ext] { ranges { begin: 0 end: 1 } ranges { begin: 1 end: 2 } } } }
node { calculator: "TensorsToFloatsCalculator"  input_stream: "TENSORS:first"  output_stream: "FLOATS:points" }
node { calculator: "TensorsToFloatsCalculator"  input_stream: "TENSORS:second"  output_stream: "FLOATS:presence" }
"""


@cache
def _graph() -> SolutionBase:
    return SolutionBase(graph_config=text_format.Parse(_GRAPH, CalculatorGraphConfig()))


def landmarks(crop: np.ndarray) -> np.ndarray | None:
    """Fit the mesh, giving points (468, 3) in the crop's pixels, or None if it holds no face."""
    found = _graph().process(crop)
    return np.array(found.points, np.float32).reshape(-1, 3) if found.presence[0] >= 0 else None
