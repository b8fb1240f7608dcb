MCUC 9bdb2fd8
[1,{"mode":"chess","reply_owed":false,"verdict":["0-1","resignation"],"extra":null,"person":"white","clock":null,"robot":null,"start":"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1","online":null,"rated":true}]
d*