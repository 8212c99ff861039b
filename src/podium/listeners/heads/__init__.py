"""Linear classifiers of sounds and voices, trained on Whisper's encoder."""
