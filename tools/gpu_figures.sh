#!/bin/sh
# What `make gpu` runs, the cheapest first. It needs the data folder, and a GRiD-3D set in $GRID.
set -eux
GRID=${GRID:-grid}
EPOCHS=${EPOCHS:-30}

python -c 'import torch; print(torch.cuda.get_device_name())'
pytest -q test/networks/exports/test_cuda_graphs.py test/labeling/test_labeler.py test/grid3d/test_baselines.py
python -m benchmarks.speed --only ground label
python -m benchmarks.detector speed

# The GRiD-3D paper's main finding: triples are learned with two other tasks, and not alone.
# The four runs share the GPU, since one alone leaves it waiting for Python.
runs=
for model_and_rate in "film --rate 5e-4" "mac --rate 3e-4"; do
    for others in "" "orientation_prediction relation_prediction"; do
        languagerefer grid3d train "$GRID" --model $model_and_rate --epochs "$EPOCHS" --batch 256 \
            --tasks $others triple_classification --output runs/gpu/grid3d &
        runs="$runs $!"
    done
done
trap 'kill $runs' EXIT INT TERM # they would outlive a failure or Ctrl+C
for run in $runs; do wait "$run"; done
trap - EXIT INT TERM

# The paper's 50 epochs, in batches four times as large.
languagerefer train paper --batch 128 --steps 10000 --rate 1.5 --output runs/gpu/paper
languagerefer evaluate --model runs/gpu/paper --labels true
languagerefer evaluate --model runs/gpu/paper --labels paper
