// Package judge grades programs against problems, in a sandbox. It is the engine
// behind every gavel command.
//
// [Load] reads a problem, [Collect] reads submissions, and [Open] starts a [Judge]:
// a sandbox, a cache and a worker pool that all its calls share. [Judge.Grade]
// builds each submission once, runs its cases side by side and returns a [Result]
// for each, telling of its progress in a stream of [Event] values.
//
// A submission that fails is a Result, never an error. An error that matches
// [ErrInvalid] is a mistake in the problem or the request; any other says that the
// judge could not do its work. A call whose context ends returns the context's
// error and leaves no process behind.
//
// The sandbox starts the running binary again, and takes over before main. A
// program that imports this package needs no set-up call for that.
package judge
