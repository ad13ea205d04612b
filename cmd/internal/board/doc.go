// Package board is the site that gavel serve runs: its pages and its API.
//
// routes.go lists every address. A handler takes a request, which knows its viewer,
// and returns an error: a refusal is shown as it is, and any other is logged and
// shown as a fault of the board. Pages and API share what decides anything:
//
//   - viewer.go and viewer_contests.go: which routes, problems, submissions and
//     clarifications a person may see, and how much of a result or a scoreboard. No
//     other file here calls package redact.
//   - programs.go: what may be submitted or run, and how often.
//   - rejudges.go and previews.go: what may be rejudged, and what that changed.
//
// Below it, catalog holds the problems, statement renders them, contests holds the
// contests, queue gets work judged, standings derives XP and ranks, and assets holds
// scripts and styles.
package board
