from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from helm_flames.cli import options as o
from helm_flames.errors import ExitStatus, HelmFlamesError

_HASH_LENGTH = 16


def data(
    entries: Annotated[
        list[str] | None, Argument(help="Run entries, or labelled sets; all official data by default.")
    ] = None,
    batch_input: Annotated[Path | None, Option(help="Write the prompts as an OpenAI or vLLM batch file.")] = None,
    model: Annotated[str | None, Option(help="The served model's name, for --batch-input.")] = None,
    as_json: o.AsJson = False,
) -> None:
    """Fetch and verify the benchmarks' data."""
    from dataclasses import asdict

    from helm_flames.answers.batch_files import write_batch_input
    from helm_flames.api.judging import fetch_set
    from helm_flames.benchmarks import downloadable
    from helm_flames.benchmarks.entries.entry import make_entry, split_entry
    from helm_flames.benchmarks.entries.tasks import load_task
    from helm_flames.benchmarks.labelled_sets import public_set_named
    from helm_flames.cli import views
    from helm_flames.data.downloads import cache_folder, user_folder
    from helm_flames.scheduling.session import ExamMode, exam_mode

    if batch_input and not model:
        raise HelmFlamesError("--batch-input needs --model.")
    tasks, infos, counts, problems, measuring = {}, {}, {}, {}, {}
    for description in entries or downloadable():
        try:
            if (public := public_set_named(description)) and not batch_input:
                infos[description] = fetch_set(public)
                counts[description] = infos[description].size
            else:
                task = tasks[description] = load_task(make_entry(*split_entry(description)))
                infos[description], counts[description] = task.dataset.info, len(task.items)
                if not batch_input and exam_mode() is not ExamMode.OFF and (labels := task.public_labels()):
                    measuring[description] = labels.title
        except HelmFlamesError as error:
            problems[description] = str(error)
    if batch_input and not problems:
        write_batch_input(batch_input, list(tasks.values()), str(model))
    if as_json:
        found = [{"entry": name, **asdict(info)} for name, info in infos.items()]
        views.print_json([*found, *({"entry": name, "error": error} for name, error in problems.items())])
    else:
        rows = ([name, info.origin, f"{counts[name]:,}", info.sha256[:_HASH_LENGTH]] for name, info in infos.items())
        views.print_table(["entry", "data", "items", "sha256"], rows, left=2)
        for name, title in measuring.items():
            views.say(f"The judge of {name} is measured on {title}, which is here too.")
        folders = [str(folder) for folder in (user_folder(), cache_folder()) if folder]
        views.say(f"\nData folders: {', '.join(folders)}")
        for name, problem in problems.items():
            views.say(f"{name}: {problem}", "red")
    if problems:
        raise Exit(ExitStatus.BAD_INPUT)
