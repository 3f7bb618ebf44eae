"""The same as `tweetclf train`."""

import sys

from tweetclf.cli.main import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
