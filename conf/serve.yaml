run: null             # a run's folder, or the model/ folder from one
host: 127.0.0.1       # 0.0.0.0 lets other machines in
port: 8000            # 0 takes a free one
unsure: null          # marks answers whose probability is below this
class: null           # for the next two keys; null is the model's positive class
recall: null          # lowers or raises that class's threshold to find this share of it
precision: null       # or so that this share of its predictions is right
max_waiting: 4000     # requests are refused while this many texts wait,
max_wait_seconds: 5   # or while one has waited this long
