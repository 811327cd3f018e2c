"""The timeline: playing, scrubbing, keyframes and takes."""
