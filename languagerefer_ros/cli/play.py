"""`languagerefer play`"""

import contextlib
import signal
from argparse import Namespace

from languagerefer_ros.errors import InputError
from languagerefer_ros.msg import DetectorNames
from languagerefer_ros.nodes.subscriptions import LATCHED
from languagerefer_ros.parameters import CORE_NODES
from languagerefer_ros.pipeline.progress import LOADING
from languagerefer_ros.replay.bag import Bag, open_bag, topic_choices
from languagerefer_ros.sandbox.bag_player import BagPlayer
from languagerefer_ros.sandbox.client import Client
from languagerefer_ros.sandbox.isolation import shell_settings
from languagerefer_ros.sandbox.processes import private_ros, running

LISTENER_WAIT, SETTLING = 60.0, 2.0  # seconds
DETECTOR_WAIT = 600.0  # its first start fetches and exports its models


def run(args: Namespace) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the nodes are ended too
    with open_bag(args.bag, topic_choices(args.topic)) as bag:
        _play(args, bag)


def _play(args: Namespace, bag: Bag) -> None:
    kinds = {name: kind for (_, kind), name in bag.inputs.items()}
    namespace, domain = f"/{args.namespace.strip('/')}", str(args.domain)
    settings = shell_settings(domain)
    print(f"Playing {', '.join(kinds)} on localhost, in {settings}.", flush=True)
    with private_ros(domain), contextlib.ExitStack() as stack:
        arguments = ["--params-file", str(args.params_file)] if args.params_file else []
        arguments += ["-p", "use_sim_time:=true", "-p", "goal_output:=topic"]
        arguments += ["-p", "autosave:=false"]  # a recording must not change the robot's scene
        nodes = list(CORE_NODES)
        if "depth" in kinds:
            nodes.append("segment_node")
        if bag.needs_detector:
            nodes.append("detector_node")
        for node in nodes if args.nodes else ():
            stack.enter_context(running(node, namespace, arguments))
        client = Client(namespace, "bag_player")
        stack.callback(client.destroy_node)
        player, states = BagPlayer(client, kinds), client.heard["perception_state"]
        try:
            client.wait_for(lambda: player.is_heard, "a node", LISTENER_WAIT)
            client.pause(SETTLING)
            client.wait_for(
                lambda: states[-1].state != LOADING.state if states else not args.nodes,
                "the labeler",
            )
            if args.nodes and bag.needs_detector:
                names = list[object]()
                client.create_subscription(DetectorNames, "detector_names", names.append, LATCHED)
                client.wait_for(lambda: names, "the detector", DETECTOR_WAIT)
        except TimeoutError:
            raise InputError(
                f"no node listens in {settings}. Start them there with"
                " use_sim_time:=true autosave:=false, or add --nodes."
            ) from None
        count = player.play(((r.input, r.time, r.raw) for r in bag.records()), args.rate)
        client.pause(SETTLING)
    print(f"Played {count:,} messages.")
