"""The three stateful stages, driven alike by live nodes and by replay."""
