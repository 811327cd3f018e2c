"""The export to Unity's Universal Render Pipeline."""
