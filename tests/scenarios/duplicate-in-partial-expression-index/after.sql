INSERT INTO "Lager Süd"."it's %1 ""x""" VALUES (1, 'ann@x', false), (2, NULL, false), (3, NULL, false), (4, 'o''bo\@X', false);
