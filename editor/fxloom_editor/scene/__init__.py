"""The 3D side of the editor, without Qt: preview scenes, gizmo geometry and camera edits."""
