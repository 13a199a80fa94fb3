println("tab[\t] quote[\"] dollar[\$] back[\\] \x41\101\u00e9 é")
println(length("héllo"), " ", "a" == "a", " ", "a" < "b")

# expect: tab[	] quote["] dollar[$] back[\] AAé é
# expect: 5 true true
