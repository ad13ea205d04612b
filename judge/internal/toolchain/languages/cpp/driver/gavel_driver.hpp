// Calls a contestant's function. It comes before the contestant's source, whose
// macros cannot reach it, and includes no header that would claim a name there.
#pragma once

#include <cstdio>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace gavel_driver {

// Arguments are read straight from stdin's buffer, so no copy of them is kept.
inline long long next_word() {
    static long long words[8192];
    static std::size_t at, end;
    if (at == end) {
        at = 0;
        end = std::fread(words, sizeof words[0], sizeof words / sizeof words[0], stdin);
    }
    return at < end ? words[at++] : 0;
}

template <class T> void decode(T& value) {
    long long word = next_word();
    if constexpr (std::is_floating_point_v<T>) {
        double number;
        __builtin_memcpy(&number, &word, sizeof number);
        value = number;
    } else if constexpr (std::is_integral_v<T>) {
        value = static_cast<T>(word);
    } else if constexpr (std::is_same_v<T, std::string>) {
        value.resize(word);
        for (long long at = 0; at < word; at += 8) {
            long long bytes = next_word();
            __builtin_memcpy(&value[at], &bytes, word - at < 8 ? word - at : 8);
        }
    } else {
        value.reserve(word);
        while (word-- > 0) {
            typename T::value_type item;
            decode(item);
            value.push_back(std::move(item));
        }
    }
}

inline void put(std::string& out, char tag, long long word) {
    char item[9] = {tag};
    __builtin_memcpy(item + 1, &word, sizeof word);
    out.append(item, sizeof item);
}

inline void put_text(std::string& out, char tag, const std::string& text) {
    put(out, tag, static_cast<long long>(text.size()));
    out += text;
}

template <class T> struct is_vector : std::false_type {};
template <class T, class A> struct is_vector<std::vector<T, A>> : std::true_type {};

template <class T> void encode(std::string& out, const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
        put(out, 'b', value);
    } else if constexpr (std::is_same_v<T, char>) {
        put_text(out, 's', std::string(1, value));
    } else if constexpr (std::is_integral_v<T>) {
        long long word = static_cast<long long>(value);
        if (static_cast<T>(word) == value && (word < 0) == !(value > 0 || value == 0)) {
            put(out, 'i', word);
        } else {
            put_text(out, 'x', "an integer beyond 64 bits");
        }
    } else if constexpr (std::is_floating_point_v<T>) {
        double number = static_cast<double>(value);
        long long word;
        __builtin_memcpy(&word, &number, sizeof word);
        put(out, 'f', word);
    } else if constexpr (std::is_constructible_v<std::string, T>) {
        put_text(out, 's', std::string(value));
    } else if constexpr (is_vector<T>::value) {
        put(out, 'l', static_cast<long long>(value.size()));
        for (const auto& item : value) encode<typename T::value_type>(out, item);
    } else {
        put_text(out, 'x', "a value of another type");
    }
}

template <class F> void call(F function) {
    std::string out;
    if constexpr (std::is_void_v<decltype(function())>) {
        function();
        put_text(out, 'x', "nothing");
    } else {
        encode(out, function());
    }
    if (std::FILE* result = ::fdopen(3, "w")) {
        std::fwrite(out.data(), 1, out.size(), result);
        std::fclose(result);
    }
}

// Reads one argument of each type, in order, and calls the function with them all.
template <class First, class... Rest, class F, class... Read> void read_and_call(F function, Read&... read) {
    if constexpr (std::is_void_v<First>) {
        call([&] { return function(read...); });
    } else {
        First argument;
        decode(argument);
        read_and_call<Rest...>(function, read..., argument);
    }
}

// On Linux int64_t is long, and a vector of it is no vector of long long.
template <class T> struct with_long { using type = T; };
template <> struct with_long<long long> { using type = long; };
template <class T> struct with_long<std::vector<T>> { using type = std::vector<typename with_long<T>::type>; };

template <class... Types, class F> void run(F function) {
    next_word();
    if constexpr (std::is_invocable_v<F, Types&...>) {
        read_and_call<Types..., void>(function);
    } else if constexpr (std::is_invocable_v<F, typename with_long<Types>::type&...>) {
        read_and_call<typename with_long<Types>::type..., void>(function);
    } else {
        static_assert(sizeof(F) == 0, "gavel_wrong_signature");
    }
}

}  // namespace gavel_driver
