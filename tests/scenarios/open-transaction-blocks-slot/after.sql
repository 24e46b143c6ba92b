ALTER PUBLICATION shipping ADD TABLE label;
\connect :subscriber
ALTER SUBSCRIPTION shipping_sub REFRESH PUBLICATION;
