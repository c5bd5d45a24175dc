/** Runs many calls in one session, over JSON Lines. */
@NullMarked
package dev.toolhost.app.batch;

import org.jspecify.annotations.NullMarked;
