#!/bin/sh
# What `make gpu` runs, the cheapest first. It needs the data folder, and a GRiD-3D set in $GRID.
set -eux
GRID=${GRID:-grid}
EPOCHS=${EPOCHS:-30}

python -c 'import torch; print(torch.cuda.get_device_name())'
pytest -q test/networks/exports/test_cuda_graphs.py test/labeling/test_labeler.py
python -m benchmarks.speed --only ground label
python -m benchmarks.detector speed

# The GRiD-3D paper's main finding: triples are learned with two other tasks, and not alone.
for model in film mac; do
    for others in "" "orientation_prediction relation_prediction"; do
        languagerefer grid3d train "$GRID" --model "$model" --tasks $others triple_classification \
            --epochs "$EPOCHS" --batch 512 --rate 5e-4 --output runs/gpu/grid3d
    done
done

languagerefer train paper --output runs/gpu/paper
languagerefer evaluate --model runs/gpu/paper --labels true
languagerefer evaluate --model runs/gpu/paper --labels paper
