# Prints a message for the first name in `typed` that the input does not list, with the nearest one.
!/^#/ { for (i = 1; i <= NF; i++) known[++count] = $i }

function least(a, b) { return a < b ? a : b }

# How many letters must be added, dropped or changed to turn one word into the other.
function distance(a, b,    i, j, d) {
    for (i = 0; i <= length(a); i++)
        for (j = 0; j <= length(b); j++)
            d[i, j] = !i || !j ? i + j : least(least(d[i - 1, j], d[i, j - 1]) + 1,
                d[i - 1, j - 1] + (substr(a, i, 1) != substr(b, j, 1)))
    return d[length(a), length(b)]
}

function complaint(name,    k, pattern, far, best, advice) {
    best = length(name) / 2 + 1
    advice = "The names are in common/make/variables.txt"
    for (k = 1; k <= count; k++) {
        pattern = known[k]
        if (sub(/\*/, ".*", pattern) ? name ~ "^" pattern "$" : name == pattern) return ""
        far = distance(toupper(name), pattern)
        if (pattern == known[k] && far < best) { best = far; advice = "The nearest one is " pattern "=" }
    }
    return "There is no variable " name "=. " advice
}

END { for (n = split(typed, names); n && !said; n--) said = complaint(names[n]); print said }
