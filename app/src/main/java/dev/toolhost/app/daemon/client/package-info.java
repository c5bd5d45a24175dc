/**
 * Finds a daemon and talks to it. This runs before every call, so it loads only the JDK, and no
 * lambda.
 */
@NullMarked
package dev.toolhost.app.daemon.client;

import org.jspecify.annotations.NullMarked;
