// Stands in for C++23's lambda that names itself, [&](this auto&& self, int n), which is
// common on LeetCode. In the source it has been changed to ~[&](auto&& self, int n).
#pragma once

#include <type_traits>
#include <utility>

namespace gavel_driver {

// What the lambda calls. The result's type is spelled out, as it is needed within the lambda's body.
template <class F> struct self {
    F& lambda;
    template <class... A> auto operator()(A&&... args) const -> decltype(lambda(std::declval<self>(), std::forward<A>(args)...)) {
        return lambda(self{lambda}, std::forward<A>(args)...);
    }
};

template <class F> struct recursive {
    mutable F lambda;
    template <class... A> decltype(auto) operator()(A&&... args) const { return lambda(self<F>{lambda}, std::forward<A>(args)...); }
};

}  // namespace gavel_driver

template <class F, class = std::enable_if_t<std::is_class_v<F>>> gavel_driver::recursive<F> operator~(F lambda) { return {std::move(lambda)}; }
