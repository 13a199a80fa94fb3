name, v = "π", [1.5, 2]
println("$name: $v[1] $(v[1]) $(1 + 2)$name \$name $("in $(name)ner") $((1, "a")) $nothing $Int")

# expect: π: [1.5, 2.0][1] 1.5 3π $name in πner (1, "a") nothing Int64
