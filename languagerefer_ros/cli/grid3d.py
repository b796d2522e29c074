"""`languagerefer grid3d`"""

from argparse import Namespace

from languagerefer_ros.grid3d.data_set import DataSet, accuracies


def run(args: Namespace) -> None:
    {"generate": _generate, "answer": _answer}.get(args.step, _train)(args)


def _generate(args: Namespace) -> None:
    from languagerefer_ros.grid3d.generator import generate

    count = generate(args.folder, args.scenes, args.seed, args.furniture, args.workers)
    print(f"{args.folder} holds {args.scenes:,} scenes and {count:,} questions.")


def _answer(args: Namespace) -> None:
    from languagerefer_ros.grid3d.answerer import answers, train_answerer
    from languagerefer_ros.training.loop import Run

    data = DataSet.read(args.folder)
    train_answerer(data, Run(args.folder, args.output, args.steps, args.seed, args.device))
    samples = data.of(args.split)
    found = answers(data, samples, args.output, args.device)
    print(f"{args.split}, {len(samples):,} questions")
    for task, value in accuracies(samples, found).items():
        print(f"{task:<26}{value:5.1f}%")


def _train(args: Namespace) -> None:
    from languagerefer_ros.grid3d.baselines import Setting, summary, train_baseline
    from languagerefer_ros.grid3d.experiments import experiments

    data = DataSet.read(args.folder)
    sizes = args.epochs, args.width, args.scenes, args.resnet, args.rate, args.seed, args.batch
    if args.step == "train":
        setting = Setting(args.model, tuple(args.tasks), *sizes)
        history = train_baseline(data, setting, args.output, args.device)
        print(f"{setting.model}, test: {summary(history.test)}")
    else:
        print(experiments(data, Setting("", (), *sizes), args.seeds, args.output, args.device))
        print(f"The plots are in {args.output / 'experiments.png'}.")
