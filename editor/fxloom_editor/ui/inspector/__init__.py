"""The inspector and the parameters panel: fields generated from ports."""
