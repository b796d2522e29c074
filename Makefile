PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INTERFACES := CMakeLists.txt package.xml tools/build_interfaces.py \
	$(wildcard cmake/* msg/* srv/* action/* languagerefer_ros/interfaces/*/*/*)
INSTALLED := $(wildcard launch/*.py config/* examples/*.py)

# The environment brings its own ROS, which a sourced one must not mix with.
unexport PYTHONPATH AMENT_PREFIX_PATH CMAKE_PREFIX_PATH COLCON_PREFIX_PATH ROS_DISTRO \
	RMW_IMPLEMENTATION LD_LIBRARY_PATH _ROS_WHEELS_BOOTSTRAP_COMPLETE

.PHONY: setup demo test lint lock gpu

setup: .venv/.interfaces
	$(BIN)/languagerefer download

demo: setup
	$(BIN)/languagerefer demo

test: lint
	$(BIN)/pytest

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lock: setup
	$(BIN)/python tools/lock.py > requirements.lock

# Every figure that needs a GPU, into runs/gpu/figures.txt. Run it again to resume the training.
gpu: setup
	mkdir -p runs/gpu
	bash -o pipefail -c 'PATH=$(BIN):$$PATH sh tools/gpu_figures.sh 2>&1 | tee -a runs/gpu/figures.txt'

.venv/.packages: requirements.lock setup.py
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	sh tools/system_libraries.sh $(BIN)/python
	touch $@

.venv/.interfaces: .venv/.packages $(INTERFACES) $(INSTALLED)
	$(BIN)/python tools/build_interfaces.py
	touch $@
