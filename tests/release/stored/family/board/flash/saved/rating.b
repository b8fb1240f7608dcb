MCUC a177dbab
[1,[840,2]]
