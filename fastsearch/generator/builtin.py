"""The words that puzzles are drawn from when none are given."""

WORDS = """
acorn anchor apple autumn badger bamboo basket beach beaver breeze bridge butterfly cactus camel candle
canyon castle cherry cloud comet compass coral cottage crystal daisy desert dolphin eagle falcon feather
fern forest fountain fox garden giraffe glacier harvest hedgehog heron honey island jungle kitten lagoon
lantern lemon lizard maple meadow mountain mushroom ocean olive orchard otter owl panda parrot pebble
penguin planet pumpkin rabbit rainbow river robin salmon shadow spider spring squirrel stream summer sunset
thunder tiger tulip turtle valley violet volcano walnut whale willow winter zebra
""".split()  # noqa: SIM905
