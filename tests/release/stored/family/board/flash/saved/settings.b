MCUC 9d0752ad
[1,{"common":{"hash":"56","elo":"auto","nodes":"300","profile":"none"},"profiles":{}}]
