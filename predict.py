"""The same as `tweetclf predict`."""

import sys

from tweetclf.cli.main import main

if __name__ == "__main__":
    main(["predict", *sys.argv[1:]])
