// Calls a contestant's functions. It comes before the contestant's source, whose macros
// cannot reach it. It knows containers by their members, since a header such as <map>
// would claim a name there.
#pragma once

#include <cstdio>
#include <exception>
#include <new>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <vector>

namespace gavel_driver {

extern "C" char* __cxa_demangle(const char*, char*, std::size_t*, int*);

// Arguments are read straight from stdin's buffer, so no copy of them is kept.
inline long long next_word() {
    static long long words[8192];
    static std::size_t at, end;
    if (at == end) {
        at = 0;
        end = std::fread(words, sizeof words[0], sizeof words / sizeof words[0], stdin);
    }
    return at < end ? words[at++] : -1;
}

inline std::string out;
inline std::FILE* results;
// A function's result is sent as it grows. Those of methods wait, since some of them would point to the wrong call.
inline bool first_call = true;

inline void send() {
    std::fwrite(out.data(), 1, out.size(), results);
    out.clear();
}

inline void put(char tag, long long word = 0) {
    if (out.size() > 60000 && first_call) send();
    char item[9] = {tag};
    __builtin_memcpy(item + 1, &word, sizeof word);
    out.append(item, sizeof item);
}

inline void put_text(char tag, const std::string& text) {
    put(tag, static_cast<long long>(text.size()));
    out += text;
}

// Ends the run at a call that cannot be made. A missing function needs no reason.
[[noreturn]] inline void refuse(const char* reason) {
    put_text('m', reason);
    send();
    __builtin_exit(0);
}

// The generated main derives record<T> from the members of each record.
template <class T> struct record {};

template <template <class> class Trait, class T, class = void> constexpr bool is = false;
template <template <class> class Trait, class T> constexpr bool is<Trait, T, std::void_t<Trait<T>>> = true;

template <class T> using a_record = decltype(record<T>::count);
template <class T> using a_tuple = decltype(std::tuple_size<T>::value);
template <class T> using an_option = decltype(std::declval<T>().has_value());
template <class T> using a_range = decltype(std::declval<T>().size(), std::declval<T>().begin(), std::declval<typename T::value_type>());
template <class T> using a_container = decltype(std::declval<T>().clear());
template <class T> using a_vector = decltype(std::declval<T>().capacity());
template <class T> using a_list_node = decltype(&std::remove_pointer_t<T>::val, std::declval<T>()->next);
template <class T> using a_tree_node = decltype(&std::remove_pointer_t<T>::val, std::declval<T>()->left, std::declval<T>()->right);

template <class T> using places = std::make_index_sequence<std::tuple_size<T>::value>;
template <std::size_t I, class T> using place = std::remove_const_t<std::tuple_element_t<I, T>>;

template <class T> T decode();

template <class T, std::size_t... I> T decode_tuple(std::index_sequence<I...>) { return T{decode<place<I, T>>()...}; }

// Nodes are made one at a time, so that a solution may delete them. The driver never does.
template <class Node> Node* decode_node() {
    auto val = decode<decltype(Node::val)>();
    if constexpr (std::is_default_constructible_v<Node>) {
        Node* node = new Node();
        node->val = std::move(val);
        return node;
    } else {
        return new Node(std::move(val));
    }
}

template <class Node> Node* decode_linked(long long count) {
    Node *head, **tail = &head;
    for (; count > 0; count--, tail = &(*tail)->next) *tail = decode_node<Node>();
    *tail = nullptr;
    return head;
}

template <class Node> Node* decode_tree(long long count) {
    std::vector<Node*> nodes(count);
    for (Node*& node : nodes) node = decode_node<Node>();
    next_word();
    std::size_t child = 1;
    for (Node* node : nodes) {
        long long sides = next_word();
        node->left = sides & 1 ? nodes[child++] : nullptr;
        node->right = sides & 2 ? nodes[child++] : nullptr;
    }
    return count ? nodes[0] : nullptr;
}

template <class T> T decode() {
    if constexpr (is<a_record, T>) {
        return record<T>::template decode_as<T>();
    } else if constexpr (is<a_tuple, T>) {
        return decode_tuple<T>(places<T>{});
    } else if constexpr (long long word = next_word(); std::is_floating_point_v<T>) {
        double number;
        __builtin_memcpy(&number, &word, sizeof number);
        return number;
    } else if constexpr (std::is_integral_v<T>) {
        if (std::is_same_v<T, char> && word > 0xFF) refuse("a char cannot hold this case's character; use char32_t");
        return static_cast<T>(word);
    } else if constexpr (std::is_same_v<T, std::string>) {
        T text(word, 0);
        for (long long at = 0; at < word; at += 8) {
            long long bytes = next_word();
            __builtin_memcpy(&text[at], &bytes, word - at < 8 ? word - at : 8);
        }
        return text;
    } else if constexpr (is<an_option, T>) {
        return word ? T(decode<typename T::value_type>()) : T();
    } else if constexpr (is<a_tree_node, T>) {
        return decode_tree<std::remove_pointer_t<T>>(word);
    } else if constexpr (is<a_list_node, T>) {
        return decode_linked<std::remove_pointer_t<T>>(word);
    } else if constexpr (T items; is<a_vector, T>) {
        items.reserve(word);
        while (word-- > 0) items.push_back(decode<typename T::value_type>());
        return items;
    } else {
        while (word-- > 0) items.insert(items.end(), decode<typename T::value_type>());
        return items;
    }
}

template <class T> void encode(const T& value);

template <class T, std::size_t... I> void encode_tuple(const T& value, std::index_sequence<I...>) {
    using std::get;
    put('l', sizeof...(I));
    (encode(get<I>(value)), ...);
}

// A mark moves on after 1, 2, 4... steps, so a walk that goes round a cycle meets it.
template <class Node> void encode_linked(const Node* head) {
    long long count = 0;
    for (const Node *node = head, *mark = nullptr; node; node = node->next) {
        if (node == mark) return put('c');
        if (count++; (count & (count - 1)) == 0) mark = node;
    }
    put('l', count);
    for (; head; head = head->next) encode(head->val);
}

template <class Node> void encode_tree(const Node* root) {
    struct visit {
        const Node *node, *mark;
        long long depth;
    };
    put('t');
    for (std::vector<visit> open{{root, nullptr, 1}}; !open.empty();) {
        auto [node, mark, depth] = open.back();
        for (open.pop_back(); node; node = node->left) {
            if (node == mark) return put('c');
            if ((depth & (depth - 1)) == 0) mark = node;
            encode(node->val);
            open.push_back({node->right, mark, ++depth});
        }
        put('n');
    }
}

template <class T> void encode(const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
        put('b', value);
    } else if constexpr (std::is_same_v<T, char> || std::is_same_v<T, char32_t>) {
        put('r', static_cast<std::make_unsigned_t<T>>(value));
    } else if constexpr (std::is_integral_v<T>) {
        long long word = static_cast<long long>(value);
        if (static_cast<T>(word) == value && (word < 0) == !(value > 0 || value == 0)) {
            put('i', word);
        } else {
            put_text('x', "an integer beyond 64 bits");
        }
    } else if constexpr (std::is_floating_point_v<T>) {
        double number = static_cast<double>(value);
        long long word;
        __builtin_memcpy(&word, &number, sizeof word);
        put('f', word);
    } else if constexpr (is<a_record, T>) {
        record<T>::encode_all(value);
    } else if constexpr (is<an_option, T> || is<a_record, std::remove_cv_t<std::remove_pointer_t<T>>>) {
        value ? encode(*value) : put('n');
    } else if constexpr (is<a_tree_node, T>) {
        encode_tree(value);
    } else if constexpr (is<a_list_node, T>) {
        encode_linked(value);
    } else if constexpr (std::is_constructible_v<std::string, T>) {
        put_text('s', std::string(value));
    } else if constexpr (is<a_range, T>) {
        put('l', static_cast<long long>(value.size()));
        for (const auto& item : value) encode<typename T::value_type>(item);
    } else if constexpr (is<a_tuple, T>) {
        encode_tuple(value, places<T>{});
    } else {
        put_text('x', "a value of another type");
    }
}

template <auto... Member> struct members {
    static constexpr long long count = sizeof...(Member);

    template <class T> static T decode_as() {
        if constexpr (std::is_default_constructible_v<T>) {
            T value = T();
            ((value.*Member = decode<std::decay_t<decltype(value.*Member)>>()), ...);
            return value;
        } else {
            return T{decode<std::decay_t<decltype(std::declval<T>().*Member)>>()...};
        }
    }

    template <class T> static void encode_all(const T& value) {
        put('l', count);
        (encode(value.*Member), ...);
    }
};

template <class Own, class Declared> constexpr bool fits();

template <class Own, class Declared, std::size_t... I> constexpr bool places_fit(std::index_sequence<I...>) {
    if constexpr (std::tuple_size<Own>::value == sizeof...(I)) return (fits<place<I, Own>, place<I, Declared>>() && ...);
    return false;
}

// Says that a parameter's own type, such as an unordered_map, can hold the problem's.
template <class Own, class Declared> constexpr bool fits() {
    if constexpr (std::is_arithmetic_v<Own> && std::is_arithmetic_v<Declared>) {
        return std::is_integral_v<Own> == std::is_integral_v<Declared> && sizeof(Own) >= sizeof(Declared);
    } else if constexpr (is<a_tuple, Own> && is<a_tuple, Declared>) {
        return places_fit<Own, Declared>(places<Declared>{});
    } else if constexpr (is<a_tuple, Own> || std::is_constructible_v<std::string, Own> || std::is_same_v<Declared, std::string>) {
        return std::is_same_v<Own, Declared>;
    } else if constexpr ((is<an_option, Own> && is<an_option, Declared>) || (is<a_range, Own> && is<a_range, Declared>)) {
        return (is<an_option, Own> || is<a_container, Own>) && fits<typename Own::value_type, typename Declared::value_type>();
    } else {
        return std::is_same_v<Own, Declared>;
    }
}

template <class... T> struct types {};

template <class R, class... P> types<std::decay_t<P>...> parameters(int, R (*)(P...));
template <class R, class C, class... P> types<std::decay_t<P>...> parameters(int, R (C::*)(P...));
template <class R, class C, class... P> types<std::decay_t<P>...> parameters(int, R (C::*)(P...) const);

// On Linux int64_t is long, and a vector of it is no vector of long long.
template <class T> struct with_long { using type = T; };
template <> struct with_long<long long> { using type = long; };
template <class T> struct with_long<std::vector<T>> { using type = std::vector<typename with_long<T>::type>; };

// What a call's result is, if not the argument with that index.
constexpr int returned = -1, no_result = -2;

// Reads one argument of each type, in order, and calls the function with them all.
template <int Result, class First, class... Rest, class F, class... Read> void read_and_call(F function, Read&... read) {
    if constexpr (!std::is_void_v<First>) {
        // It is never freed, since an object may keep a reference to it.
        First& argument = *new First(decode<First>());
        read_and_call<Result, Rest...>(function, read..., argument);
        if constexpr (Result == static_cast<int>(sizeof...(Read))) encode(argument);
    } else if constexpr (Result != returned) {
        function(read...);
        if (Result == no_result) put('n');
    } else if constexpr (std::is_void_v<decltype(function(read...))>) {
        function(read...);
        put_text('x', "nothing");
    } else {
        encode(function(read...));
    }
}

template <int Result, class... Types, class F> void call_with(F function) {
    if constexpr (std::is_invocable_v<F, Types&...>) {
        read_and_call<Result, Types..., void>(function);
    } else {
        static_assert(sizeof(F) == 0, "gavel_wrong_signature");
    }
}

template <int Result, class F, class... Own, class... Declared> void call_with_own(F function, types<Own...>, types<Declared...>) {
    if constexpr (sizeof...(Own) == sizeof...(Declared)) {
        call_with<Result, std::conditional_t<fits<Own, Declared>(), Own, Declared>...>(function);
    } else {
        call_with<Result, Declared...>(function);
    }
}

// Own gives the types of the function's parameters, unless it is overloaded or a template.
template <int Result, class... Declared, class F, class Own> void call(F function, [[maybe_unused]] Own own) {
    if constexpr (std::is_invocable_v<F, Declared&...>) {
        call_with<Result, Declared...>(function);
    } else if constexpr (std::is_invocable_v<F, typename with_long<Declared>::type&...> || !std::is_invocable_v<Own, int>) {
        call_with<Result, typename with_long<Declared>::type...>(function);
    } else {
        call_with_own<Result>(function, own(0), types<Declared...>{});
    }
}

inline void put_name(std::string& names, const std::type_info& type) {
    const char* name = __cxa_demangle(type.name(), nullptr, nullptr, nullptr);
    names.append(name ? name + (__builtin_strncmp(name, "std::", 5) ? 0 : 5) : "exception").append(" ");
}

template <class... Base> void put_error(const std::exception& error) {
    std::string text;
    put_name(text, typeid(error));
    ((dynamic_cast<const Base*>(&error) ? put_name(text, typeid(Base)) : void()), ...);
    put_text('e', text.append("exception\n").append(error.what()));
}

// Makes each call, and then dies of the first exception, if there was one.
inline void serve(void (*call)(long long), void (*flush)()) {
    results = ::fdopen(3, "w");
    std::setvbuf(results, nullptr, _IONBF, 0);
    std::exception_ptr first;
    for (long long index; (index = next_word()) >= 0; first_call = false) {
        try {
            call(index);
            continue;
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const std::exception& error) {
            put_error<std::domain_error, std::invalid_argument, std::length_error, std::out_of_range, std::logic_error,
                      std::overflow_error, std::range_error, std::underflow_error, std::runtime_error>(error);
            if (!first) first = std::current_exception();
        } catch (...) {
            put_text('e', "value\nthat is no std::exception");
            if (!first) first = std::current_exception();
        }
        if (first_call) break; // A constructor, or a case's only call.
    }
    send();
    if (first) {
        flush();
        std::fflush(stdout);
        std::rethrow_exception(first);
    }
}

}  // namespace gavel_driver
