/**
 * What a tool author needs: the tool interface, its results, and the services that a call is
 * handed.
 */
@NullMarked
package dev.toolhost.api;

import org.jspecify.annotations.NullMarked;
