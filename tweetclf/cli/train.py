"""`tweetclf train`."""

from tweetclf.config.files import groups


def usage() -> str:
    return f"""Usage: tweetclf train [-m] [key=value ...]

  tweetclf train model=textcnn                         on the built-in sample
  tweetclf train model=minilm data.path=train.csv out=runs/minilm
  tweetclf train -m model=tfidf,lstm seed=0,1,2        every combination, then a leaderboard
  tweetclf train model=textcnn search.trials=30        search the model's settings
  tweetclf train model=lstm --cfg job                  print every key and its value

data.path=  a file, folder or glob of labelled texts; data.text= and data.label= name its columns
data.test=  a file that is scored once, or gets a submission if it has no labels
out=        the run's folder; resume=true goes on with what is in it

{groups("model", "task", "data", "vectors", "cleaning", "experiment", "logger")}"""


def run(arguments: list[str]) -> None:
    from tweetclf.cli.launching import launch

    launch(arguments)
