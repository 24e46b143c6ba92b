CREATE SCHEMA "Lager Süd";
CREATE TABLE "Lager Süd"."it's %1 ""x""" ("Id" integer PRIMARY KEY, "e mail" text, gone boolean);
CREATE UNIQUE INDEX by_mail ON "Lager Süd"."it's %1 ""x""" (lower("e mail")) WHERE NOT gone;
CREATE PUBLICATION stock FOR TABLE "Lager Süd"."it's %1 ""x""";
