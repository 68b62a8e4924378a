"""Open-ended knowledge tracing: from a pupil's earlier answers, the answer that they will write next."""

from mwpgen.measurement.tracing.attempts import Attempt, Histories, Task
from mwpgen.measurement.tracing.evaluation import Accuracy, Evaluation, evaluate_tracer
from mwpgen.measurement.tracing.reading import histories_of, next_tasks, read_order
from mwpgen.measurement.tracing.tasks import make_task
from mwpgen.measurement.tracing.tracer import Forecast, Guess, Tracer, fit_tracer, predict_next

__all__ = [
    "Accuracy",
    "Attempt",
    "Evaluation",
    "Forecast",
    "Guess",
    "Histories",
    "Task",
    "Tracer",
    "evaluate_tracer",
    "fit_tracer",
    "histories_of",
    "make_task",
    "next_tasks",
    "predict_next",
    "read_order",
]
