package dev.toolhost.runtime.call;

import dev.toolhost.api.FileStore;
import dev.toolhost.runtime.registry.InputBinder;
import dev.toolhost.runtime.registry.Registry;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;

/**
 * What all of a host's calls share.
 *
 * @param notices hears warnings that belong to no result
 */
public record Services(
    LiveConfiguration configuration,
    Registry registry,
    InputBinder binder,
    FileStore files,
    ExecutorService workers,
    Alarms timer,
    Consumer<String> notices) {}
