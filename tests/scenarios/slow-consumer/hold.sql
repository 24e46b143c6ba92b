-- A consumer that is connected but never confirms a position. psql cannot read
-- the stream; it complains once and keeps the connection.
\set consumer :publisher '?replication=database&application_name=reader'
\connect :consumer
\set ON_ERROR_STOP off
START_REPLICATION SLOT feed LOGICAL 0/0 (proto_version '1', publication_names 'stock');
