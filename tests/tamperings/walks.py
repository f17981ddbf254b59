from dataclasses import replace

import exactmc as mc

PAW = mc.RandomWalk("0 1; 0 2; 1 2; 2 3")
PATH = mc.RandomWalk("0 1; 1 2")

TAMPERINGS = [
    ("ShortestPath", mc.graph_distance(PAW, [0, 3]), lambda s: replace(s, path=[0, 1, 2, 3])),
    ("ShortestPath", mc.graph_distance(PAW, [0, 3]), lambda s: replace(s, path=[0, 3])),
    ("Sides", mc.bipartite(PAW), lambda s: replace(s, odd_cycle=())),
    ("Sides", mc.bipartite(PATH), lambda s: replace(s, odd_cycle=[0, 1, 0])),
]
