"""A stand-in for Lichess on the loopback address.

It is written from the API's specification, 2.0.165, and from the site's source: in lichess-org/lila
the controllers Api, Challenge, PlayApi and Setup, with their streams, and BotPlayer.
"""
