#pragma once

#include "core/server/typed_sql.h"

#include <QWidget>

class QCheckBox;
class QLineEdit;
class QSpinBox;

namespace Tusk {

/// A tab's time limit, retries and use of the cache, as a row of controls.
class RunOptions : public QWidget
{
    Q_OBJECT

public:
    explicit RunOptions(QWidget *parent = nullptr);

    Result<StatementPolicy> policy() const;
    bool usesCache() const;

private:
    QLineEdit *m_timeLimit;
    QLineEdit *m_exemption;
    QSpinBox *m_retries;
    QCheckBox *m_cache;
};

} // namespace Tusk
