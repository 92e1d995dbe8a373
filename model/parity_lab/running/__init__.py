"""Running the engine. Every run goes through a `Simulator`, which asks the `Cache` and then the `Scheduler`."""
