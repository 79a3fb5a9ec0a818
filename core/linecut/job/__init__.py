"""Analyse, cut, export and send: all that the command line, the panel, a watch and the hosts call."""

from linecut.job.calls import cut
from linecut.job.choice_options import ChoiceOptions
from linecut.job.cut_options import CutOptions
from linecut.job.dialogue import Job
from linecut.job.feedback import Feedback
from linecut.job.outputs import Outputs, Receipt, send_cut

__all__ = ["ChoiceOptions", "CutOptions", "Feedback", "Job", "Outputs", "Receipt", "cut", "send_cut"]
