#pragma once

#include "core/listing/event_search.h"
#include "ui/widgets/basics.h"

class QComboBox;
class QLineEdit;

namespace Tusk {

class CapturePane;
class JobStrip;

/// Finds the next match, or goes to an LSN, XID or time, among the events that a pane lists. Hidden until asked for.
class SearchBar : public QWidget
{
    Q_OBJECT

public:
    explicit SearchBar(CapturePane *pane);

    void open(EventSearch::Target target);
    void search(bool goesBack);

private:
    CapturePane *m_pane;
    QComboBox *m_target;
    QLineEdit *m_text;
    QLabel *m_outcome;
    JobStrip *m_job;
};

} // namespace Tusk
